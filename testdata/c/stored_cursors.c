// Interior pointers, odd and even, in unmarked slots of objects, a global and a block.

#include <stdio.h>
#include <string.h>
#include <tenure.h>

TENURE_GC_FILE;

typedef TENURE_REF(char) Text;

typedef struct Token {
  Text start, end;
  TENURE_REF(struct Token) next;
} Token;

static Text last;
static Text volatile garbage;

__attribute__((noinline)) static TENURE_REF(Token) token(Text start, Text end) {
  TENURE_REF(Token) made = TENURE_NEW(Token);
  made->start = start;
  made->end = end;
  return made;
}

// Only the tokens keep the text alive.
static TENURE_REF(Token) split(const char *line) {
  Text text = TENURE_NEW_ARRAY(char, strlen(line) + 1);
  strcpy(text, line);
  TENURE_REF(Token) first = token(0, 0), tail = first;
  while (*++text) {
    Text start = text;
    while (*text != ' ') ++text;
    TENURE_REF(Token) next = token(start, text);
    tail = tail->next = next;
  }
  return first->next;
}

static void churn(void) {
  for (int i = 0; i < 200; ++i) {
    garbage = TENURE_NEW_ARRAY(char, 24);
    memset(garbage, 'X', 24);
  }
  tenure_collect();
}

int main(void) {
  TENURE_REF(Token) tokens = split(" let answer = forty_two ");
  last = split(" a global ")->next->start;
  Text *block = TENURE_NEW_BLOCK(Text, 1);
  *block = split(" one block ")->next->start;
  churn();
  churn();
  for (; tokens; tokens = tokens->next) {
    for (Text at = tokens->start; at != tokens->end; ++at) putchar(*at);
    putchar('\n');
  }
  printf("%c %c\n", *last, **block);
  tenure_free_block(block);
}
