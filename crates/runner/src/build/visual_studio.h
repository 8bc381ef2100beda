/* Forced into each file of a program that GCC refuses as it stands. It supplies what Visual Studio does unasked. */
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

#ifdef __cplusplus
#include <algorithm>
#include <cmath>
#include <functional>
#include <iostream>
#include <limits>
#include <memory>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>
#endif

/* MinGW has the real ones. */
#ifdef _WIN32
#include <tchar.h>
#else
typedef size_t rsize_t;
typedef int errno_t;
typedef char _TCHAR;
#define __int64 long long
#define _tmain main

/* Several of these leave out the buffer's size where it is an array. */
#define PUZZLEDROP_LAST_OF_2(first, second, last, ...) last
#define PUZZLEDROP_LAST(...) PUZZLEDROP_LAST_OF_2(0, __VA_ARGS__, __VA_ARGS__, 0)
#define strcpy_s(to, ...) (strcpy(to, PUZZLEDROP_LAST(__VA_ARGS__)), 0)
#define strcat_s(to, ...) (strcat(to, PUZZLEDROP_LAST(__VA_ARGS__)), 0)
#ifdef __cplusplus
template <typename... Values> int sprintf_s(char *to, size_t room, const char *format, Values... values) {
    return snprintf(to, room, format, values...);
}
template <size_t room, typename... Values> int sprintf_s(char (&to)[room], const char *format, Values... values) {
    return snprintf(to, room, format, values...);
}
#else
#define sprintf_s snprintf
#endif

#define memcpy_s(to, room, from, count) (memcpy(to, from, count), 0)
#define strncpy_s(to, room, from, count) (snprintf(to, room, "%.*s", (int)(count), from), 0)
#define fopen_s(file, name, mode) ((*(file) = fopen(name, mode)) == NULL)
#define freopen_s(file, name, mode, stream) ((*(file) = freopen(name, mode, stream)) == NULL)
#define strtok_s strtok_r
#define scanf_s scanf
#define fscanf_s fscanf
#define sscanf_s sscanf
#define printf_s printf
#define fprintf_s fprintf
#define _strdup strdup
#define _stricmp strcasecmp
#define _countof(array) (sizeof(array) / sizeof((array)[0]))
#define _getch getchar
#define getch getchar
#define _kbhit() 0
#define Sleep(milliseconds) ((void)0)
#define _CrtSetDbgFlag(flags) ((void)0)
#define _CrtDumpMemoryLeaks() ((void)0)
#define _CrtSetReportMode(report, mode) ((void)0)
#define _CrtSetReportFile(report, file) ((void)0)
#define _CrtSetBreakAlloc(number) ((void)0)
#define _ASSERT(condition) ((void)0)
#define _ASSERTE(condition) ((void)0)
#define SetConsoleTextAttribute(...) ((void)0)
#define SetConsoleTitle(title) ((void)0)
#define SetConsoleOutputCP(page) ((void)0)
#define GetStdHandle(which) NULL
typedef void *HANDLE;
#endif
