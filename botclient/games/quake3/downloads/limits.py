"""What downloads may cost us."""

MIB = 2**20

MAX_FILE_BYTES = 512 * MIB
MAX_BYTES_FOR_A_MAP = 1024 * MIB
"""All that is received for one map, failed tries included."""
MAX_FILES_FOR_A_MAP = 32
MAX_CACHE_BYTES = 4096 * MIB
"""All the downloads that are kept, from all servers."""
MAX_UNPACKED_BYTES = 2048 * MIB
"""Of one file, whose entries are read through once to check them."""
MAX_DIRECTORY_BYTES = 4 * MIB
"""Of the list of a file's entries, which is held in memory. That is room for some 40,000."""
MAX_S_FOR_A_MAP = 3600.0
STALL_S = 20.0
"""A transfer that brings nothing for so long has failed."""
MAX_REDIRECTS = 5
