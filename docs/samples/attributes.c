// In LLVM IR, this function has gc "shadow-stack" and the attribute "key"="value".
__attribute__((gc("shadow-stack"), ir_attr("key", "value"))) void marked(void) {}
