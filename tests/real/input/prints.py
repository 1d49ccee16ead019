# SPDX-License-Identifier: GPL-2.0
# print() writes from inside PyFile_WriteObject(), and posix.write() does not.
import posix

for i in range(10):
    print(i)
    posix.write(1, b"after\n")
