"""What the real rules_cc loads, and nothing here uses."""

ProtoInfo = provider("No target has it.", fields = [])
