// A guest that calls its host as AssemblyScript's standard library does, and then aborts.
#define IMPORT(name) __attribute__((import_module("env"), import_name(name)))
#define EXPORT(name) __attribute__((export_name(name)))
// A string is UTF-16, and its length in bytes lies just before it.
#define STRING(name, value) static struct { int bytes; unsigned short text[32]; } name = {sizeof value - 2, value}

IMPORT("abort") void host_abort(void *message, void *file, int line, int column);
IMPORT("trace") void trace(void *message, int count, double a, double b, double c, double d, double e);
IMPORT("console.log") void console_log(void *message);
IMPORT("seed") double seed(void);
IMPORT("Date.now") double now(void);

STRING(hello, u"héllo");
STRING(message, u"Index out of range");
STRING(file, u"bot.ts");
static char buffer[96 << 10];

EXPORT("dugout_version") int version(void) { return 1; }
EXPORT("dugout_buffer") char *buffer_address(int size) { return buffer; }
EXPORT("dugout_decide") int decide(int length) { return 0; }

EXPORT("dugout_attach") int attach(int length) {
  console_log(hello.text);
  trace(hello.text, 2, 1.5, now(), seed(), 0, 0);
  host_abort(message.text, file.text, 12, 5);
  return 0;
}
