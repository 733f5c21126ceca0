"""What the driver, the rules and the archive's CMake and pkg-config files must agree on."""

RELEASE = "0.1.0"

# The functions of collector/long_jumps.h.
WRAP_LONG_JUMPS = "--wrap=longjmp,--wrap=_longjmp,--wrap=siglongjmp,--wrap=__longjmp_chk"
