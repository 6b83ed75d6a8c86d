#ifndef SYMSHAPE_EXPORT_H
#define SYMSHAPE_EXPORT_H

/* Marks what the shared library exports. To hide symshape inside a shared library of your own, define it as nothing. */
#ifndef SYMSHAPE_API
#if defined(__GNUC__) && !defined(_WIN32)
#define SYMSHAPE_API __attribute__((visibility("default")))
#else
#define SYMSHAPE_API
#endif
#endif

#endif
