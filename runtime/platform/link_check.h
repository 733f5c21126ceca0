// Refusing to link a program that has one function and lacks another, in ELF.
//
// The first function has a companion section, which the linker keeps or drops with it and which is
// never loaded. It holds the end of the section `marker` less one, as an unsigned 32-bit number.
// That section is one byte, and is likewise a companion of the second function.
// Without it the weak symbol is 0, and the number overflows. Each linker's report of an overflow
// names the section that it is in, so the name is the message.
//
// A weak reference takes no member from an archive, and one to a section's end does not save that
// section from --gc-sections.

#ifndef TENURE_RUNTIME_PLATFORM_LINK_CHECK_H_
#define TENURE_RUNTIME_PLATFORM_LINK_CHECK_H_

// Each of these stands in the body of `function`. All arguments but that are string literals.
#define TENURE_LINK_REQUIRES(function, marker, message)                             \
  asm(".weak __stop_" marker "\n.hidden __stop_" marker "\n.pushsection \"" message \
      "\", \"o\", %progbits, " #function "\n.long __stop_" marker " - 1\n.popsection")

// The marker is loaded, or mold would not define its end. gold keeps it only for the relocation.
#define TENURE_LINK_PROVIDES(function, marker)                 \
  asm(".pushsection " marker ", \"ao\", %progbits, " #function \
      "\n1: .byte 0\n.popsection\n.reloc ., BFD_RELOC_NONE, 1b")

// Gives the providing function a section apart from its personality, which --gc-sections always
// keeps.
#define TENURE_OWN_SECTION(function) [[gnu::noinline, gnu::section(".text." #function)]]

#endif  // TENURE_RUNTIME_PLATFORM_LINK_CHECK_H_
