/* Forced into each file of a program that GCC refuses as it stands. It supplies what Visual Studio does unasked. */
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifdef __cplusplus
#include <algorithm>
#include <cmath>
#include <iostream>
#include <limits>
#include <memory>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>
#endif

typedef size_t rsize_t;
typedef int errno_t;
typedef char _TCHAR;
#define __int64 long long
#define _tmain main

#define memcpy_s(to, room, from, count) (memcpy(to, from, count), 0)
#define strcpy_s(to, room, from) (strcpy(to, from), 0)
#define fopen_s(file, name, mode) ((*(file) = fopen(name, mode)) == NULL)
#define scanf_s scanf
#define fscanf_s fscanf
#define sscanf_s sscanf
#define printf_s printf
#define _getch getchar
#define getch getchar
#define _kbhit() 0
#define Sleep(milliseconds) ((void)0)
#define _CrtSetDbgFlag(flags) ((void)0)
#define _CrtDumpMemoryLeaks() ((void)0)
