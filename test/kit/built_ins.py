"""built_ins.py SHARE-FRONT-ENDS ARCHITECTURE...: compiles a kernel for each device function that needs no header.

Wherever two architectures of a major version get different PTX for one, the kit must not let them share.
"""
import itertools
import re
import subprocess
import sys
from pathlib import Path

TYPE = r"(?:(?:const|unsigned|signed|long|short|volatile) +)*\w+(?: +const)?(?: *\*+)?"
DECLARATION = re.compile(rf"DEVICE\s*(?:(?:__inline__|static|extern|inline)\s+)*({TYPE})\s*\b(\w+) ?\(([^()]*)\)")


def nvcc(number: int, *arguments: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(["nvcc", "-w", "-Wno-deprecated-gpu-targets", f"-arch=compute_{number}", *arguments],
                          capture_output=True, text=True, check=False)


def kernels_for(number: int) -> dict[str, str]:
    Path("all.cu").write_text("")
    text = nvcc(number, "-E", "-Xcompiler=-P", "all.cu").stdout.replace("__attribute__((device))", "DEVICE")
    text = re.sub(r"__attribute__ ?\(\((?:[^()]|\([^()]*\))*\)\)", "", text)
    kernels: dict[tuple[str, ...], tuple[str, str]] = {}
    for result, name, parameters in DECLARATION.findall(text):
        matches = [re.fullmatch(rf"\s*({TYPE}?)\s*(?:const )?\b\w*\s*", each) for each in parameters.split(",")]
        # A name with __nv is the compiler's own, and many of those take only constants. ptxas refuses the warp's old functions.
        if not all(matches) or re.match(r"__nv|(__)?(any|all|ballot|shfl(_up|_down|_xor)?)$", name):
            continue
        types = tuple(match[1] for match in matches if match and match[1] != "void")
        declared = "".join(f", {each} a{i}" for i, each in enumerate(types))
        call = f"{'' if result == 'void' else '*out = '}{name}({', '.join(f'a{i}' for i in range(len(types)))})"
        kernel = f"k{len(kernels)}_{name}"
        kernels.setdefault((name, *types), (kernel, f'extern "C" __global__ void {kernel}({result} *out{declared}) {{ {call}; }}\n'))
    return dict(kernels.values())


def compile_all(number: int, kernels: dict[str, str]) -> dict[str, str]:
    """Returns the PTX of each kernel, and takes out those that the pattern above has misread."""
    while True:
        Path("all.cu").write_text("".join(kernels.values()))
        run = nvcc(number, "-ptx", "-Xcudafe=--error_limit=9999", "all.cu")
        if run.returncode == 0:
            break
        names = list(kernels)
        lines = {int(line) for line in re.findall(r"all\.cu\((\d+)\):? (?:error|Error)", run.stderr)}
        assert lines, run.stderr
        for line in lines:
            del kernels[names[line - 1]]
    entries = re.findall(r"\.entry (\w+)(\(.*?\n}\n)(?=\s*(?://|\.(?:visible|func|file)|$))", Path("all.ptx").read_text(), re.DOTALL)
    return {name: re.sub(r"\$L__BB\d+_|__local_depot\d+|callseq \d+", "", body) for name, body in entries}


def shares(kernel: str, low: int, high: int) -> bool:
    Path("one.cu").write_text(kernel)
    plan = " ".join(f"-gencode=arch=compute_{number},code=sm_{number}" for number in (low, high))
    return f"compute_{high}" not in subprocess.check_output(["sh", sys.argv[1], plan, "--", "one.cu"], text=True)


def main() -> None:
    wrongly_shared, differences = [], 0
    for _, members in itertools.groupby(sorted(map(int, sys.argv[2:])), lambda number: number // 10):
        numbers = list(members)
        if len(numbers) == 1:
            continue
        kernels = kernels_for(numbers[0])
        ptx = {number: compile_all(number, kernels) for number in numbers}
        assert len(ptx[numbers[0]]) > 500, f"only {len(ptx[numbers[0]])} functions were found"
        # An architecture may share with any lower one.
        for low, high in itertools.combinations(numbers, 2):
            different = [name for name in kernels if ptx[low][name] != ptx[high][name]]
            print(f"{low} and {high}: of {len(kernels)} functions, these differ:", *different)
            differences += len(different)
            # The headers themselves may differ, which settles it for all.
            if different and shares("", low, high):
                wrongly_shared += [f"{name} on {high}" for name in different if shares(kernels[name], low, high)]
    assert differences, "nothing differs, so the comparison is probably blind"
    assert not wrongly_shared, wrongly_shared


main()
