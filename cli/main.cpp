#include "cli/command_line.h"

int main(int argc, char** argv) { return gfsim::cli::main(argc, argv); }
