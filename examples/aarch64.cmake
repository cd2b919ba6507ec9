# For `paceline run --toolchain`: 64-bit Arm Linux, with Debian's g++-aarch64-linux-gnu.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)

# Used only where the programs run on another architecture. Debian has it in qemu-user.
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64)
