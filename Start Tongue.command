#!/bin/sh
# Double-click this on a Mac. On Linux, choose "Run as a program". Python 3.13 comes first, as every system supports it.
cd "$(dirname "$0")" || exit
for python in python3.13 python3.12 python3.11 python3.14 python3; do
  command -v "$python" > /dev/null && break
done
if command -v "$python" > /dev/null; then
  "$python" run.py "$@" && exit
else
  echo "Tongue needs Python: install 3.13 from python.org, and open this file again."
fi
echo "Press Enter to close this window."
read -r _
exit 1
