int not_the_plain_that_is_meant(void) { return 0; }
