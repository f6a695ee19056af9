#!/bin/sh
# Each mode compresses cubins too, and the driver needed rises only when asked.
# shellcheck source=test/kit/lib.sh
. "${top_srcdir:?}/test/kit/lib.sh"
use_real_toolkit
need cuobjdump
start_project flags
bootstrap

builds() {
  state=$1
  shift
  succeeds ./configure -C "$@"
  cp "$scratch/out" "$scratch/summary"
  succeeds make own.o NVCCFLAGS="-lineinfo -Xfatbin -64"
  equal "$(list_images own.o)" "sm_80 $state" "$*"
  cp "$scratch/summary" "$scratch/out"
}
is_zstd() { od -An -v -tx1 own.o | tr -d '\n' | grep ' 28 b5 2f fd' >/dev/null; }

builds raw --without-nvcc-compress
builds compressed
not_printed raised
case $release in
  11.* | 12.*) ! is_zstd || fail "zstd would raise the driver needed" ;;
  *) is_zstd || fail "zstd is smallest, and costs nothing here" ;;
esac

if nvcc_has --compress-mode=size; then
  builds compressed --with-nvcc-compress=speed
  ! is_zstd || fail "speed is LZ4"
  builds compressed --with-nvcc-compress=Balance
  is_zstd || fail "balance is zstd"
  case $release in 12.*) printed "550 or newer, raised from 525" ;; esac
fi

make_wrapper "$scratch/older/nvcc" 'case "$*" in *--compress-mode*) exit 1 ;; esac'
stops ./configure NVCC="$scratch/older/nvcc" --with-nvcc-compress=size
printed "no compression mode 'size'" --with-nvcc-compress=auto
