"""The rules that Bazel has built in."""

def sh_test(**kwargs):
    # buildifier: disable=native-sh-test
    native.sh_test(**kwargs)
