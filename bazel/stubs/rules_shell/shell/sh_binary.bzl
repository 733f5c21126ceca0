"""The rules that Bazel has built in."""

def sh_binary(**kwargs):
    # buildifier: disable=native-sh-binary
    native.sh_binary(**kwargs)
