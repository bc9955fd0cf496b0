"""How large an input may be. Each limit is far above what real reviews need."""

MAX_TEXT_CHARACTERS = 100_000
MAX_LINE_CHARACTERS = 10_000_000
MAX_LINES_IN_A_CELL = 10_000
MAX_CLASSES = 100
MAX_COLUMNS = 2_000
MAX_JSON_DEPTH = 32
MAX_SHEET_CELLS = 30_000_000

# Prose packs about 3 to 1, and a decompression bomb 1,000 to 1.
MAX_EXPANSION_RATIO = 50
ALWAYS_ALLOWED_EXPANSION_BYTES = 256 * 2**20
