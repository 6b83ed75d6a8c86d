#ifndef SYMSHAPE_EXPORT_H
#define SYMSHAPE_EXPORT_H

/* Marks what the shared library exports. To hide symshape inside a shared library of your own, define it as nothing.
 * On Windows, define SYMSHAPE_BUILDING_DLL to compile the DLL. It exports no data, so its users define nothing. */
#ifndef SYMSHAPE_API
#if defined(_WIN32) && defined(SYMSHAPE_BUILDING_DLL)
#define SYMSHAPE_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define SYMSHAPE_API __attribute__((visibility("default")))
#else
#define SYMSHAPE_API
#endif
#endif

#endif
