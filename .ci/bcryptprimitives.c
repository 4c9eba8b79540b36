// Rust's standard library asks this DLL for random bytes, and Wine 8.0 lacks it. It is for the tests' Wine alone.
#include <windows.h>

#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) { return RtlGenRandom(data, (ULONG)size); }
