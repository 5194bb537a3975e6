"""Fails if a shared library loads any but the C and C++ runtimes and Highway, or calls what those do not have."""
import re
import subprocess
import sys

ALLOWED = r"linux-vdso|ld-linux.*|lib(c|m|pthread|stdc\+\+|gcc_s|hwy)"

report = subprocess.run(["ldd", "-r", sys.argv[1]], check=True, capture_output=True, text=True)
text = report.stdout + report.stderr
loaded = set(re.findall(r"([\w+.-]+?)\.so\b", text))
others = sorted(name for name in loaded if not re.fullmatch(ALLOWED, name))
if others or "libc" not in loaded or "undefined symbol" in text:
    sys.exit(f"{sys.argv[1]} does not stand alone: {others}\n{text}")
