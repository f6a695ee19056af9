"""spec_properties.py SEED PLANNER...: tries random SPECs on a planner whose toolkit is CUDA 13.0.

- A SPEC gives the images of its items, however they are spelled, ordered, repeated, separated and wrapped.
- Each output format that is a SPEC gives the same plan again.
- A damaged SPEC gives either a plan, or the status 2 and one line that says why.
"""

import random
import re
import subprocess
import sys

GPUS = {
    75: ("turing", ["T4", "Tesla T4", "GeForce RTX 2080 Ti"]),
    80: ("ampere", ["A100", "NVIDIA A100-SXM4-80GB", "a30"]),
    86: ("ampere", ["RTX 3090", "RTX A6000", "A10G"]),
    89: ("ada", ["RTX 6000 Ada", "4090", "L40S"]),
    90: ("hopper", ["H100 80GB HBM3", "GH200"]),
    100: ("blackwell", ["B200"]),
    120: ("blackwell", ["RTX 5090", "RTX PRO 6000 Blackwell Server Edition"]),
}
SEPARATORS = [",", ";", " ", ", ", " ; ", "\n", "\r\n", "\t", " \\\n  ", "\u00a0"]
WRAPPERS = ["{}", " {} ", "[{}]", "[ {} ]", "cuda_arch={}", "\ufeff{}\r\n"]
DAMAGE = [*"0189af.,;-+=[]()\"'\\ *?&|%\u00e9", "sm_", "no-", "..", "+PTX", "code=", "RTX", "$(touch ran)", "`touch ran`"]


def item(rng: random.Random) -> tuple[str, set[str]]:
    """One spelling of an item, and the images that it means."""
    number = rng.choice(list(GPUS))
    generation, products = GPUS[number]
    dotted = f"{number // 10}.{number % 10}"
    cubin, ptx = f"sm_{number}", f"compute_{number}"
    cubins = [cubin, f"sm{number}", f"{number}-real", dotted, f"cc{number}", f"{generation}{number}", *products]
    cubins += [f"Kokkos_ARCH_{generation}{number}", f"-gencode=arch={ptx},code={cubin}"]
    both = [f"{dotted}+PTX", f"{rng.choice(products)}+PTX", f"-gencode arch={ptx},code=[{cubin},{ptx}]"]
    spellings, images = rng.choice([(cubins, {cubin}), (cubins, {cubin}), ([ptx, f"{number}-virtual"], {ptx}), (both, {cubin, ptx})])
    text = rng.choice(spellings)
    text = rng.choice([text, text.lower(), text.upper()])
    return rng.choice(["{}", "{}", "'{}'", '"{}"']).format(text), images


def spec(rng: random.Random) -> tuple[str, set[str]]:
    items = [item(rng) for _ in range(rng.randint(1, 6))]
    text = "".join(text + rng.choice(SEPARATORS) for text, _ in items[:-1]) + items[-1][0]
    return rng.choice(WRAPPERS).format(text), {image for _, images in items for image in images}


def main(seed: int, planner: list[str]) -> None:
    def plan(text: str, form: str = "images") -> "subprocess.CompletedProcess[bytes]":
        return subprocess.run([*planner, f"--format={form}", "--", text.encode()], capture_output=True, check=False)

    def images_of(text: str) -> set[str]:
        result = plan(text)
        assert result.returncode == 0 and not result.stderr, (seed, text, result.stderr)
        return set(result.stdout.decode().split())

    rng = random.Random(seed)
    for _ in range(40):
        text, images = spec(rng)
        assert images_of(text) == images, (seed, text, images)

        form = rng.choice(["images", "flags", "cmake", "torch"])
        added = {image.replace("compute", "sm") for image in images} if form == "torch" else set()
        assert images_of(plan(text, form).stdout.decode()) == images | added, (seed, text, form)

        at = rng.randrange(len(text))
        damaged = text[:at] + rng.choice(DAMAGE) + text[at + rng.randint(0, 2) :]
        result = plan(damaged)
        if result.returncode == 0:
            assert re.fullmatch(rb"((sm|compute)_\d+[af]?[ \n])+", result.stdout), (seed, damaged, result)
        else:
            assert (result.returncode, result.stdout) == (2, b""), (seed, damaged, result)
            assert re.fullmatch(rb"everyarch-gencode: [^\n]+\n", result.stderr), (seed, damaged, result)


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2:])
