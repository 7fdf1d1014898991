"""Make the report's font again: `python .ci/font.py PATH/latinmodern-math.otf`. Needs fonttools and brotli."""

import sys
from pathlib import Path

from fontTools import subset

NAME = "Lemmacheck Math"
# Latin, accents, Greek, punctuation, letterlike signs, arrows, operators and brackets; then the mathematical alphabets
# but for Fraktur in bold, sans-serif in bold or italic, and typewriter.
RANGES = """20-17F,2C6-2DC,300-338,391-3F5,2000-2064,20D6-20D7,2102-2138,2190-21D5,2200-22FF,2308-230B,2322-2323,
239B-23E1,25A0-25FC,2605,27C2-27FE,2A00-2A06,2A7D-2A7E,2AAF-2AB0,FE00-FE01,1D400-1D4CF,1D504-1D56B,1D5A0-1D5D3,
1D6A4-1D755,1D7CE-1D7E1"""

options = subset.Options(flavor="woff2", layout_features=["*"], hinting=False, desubroutinize=True)
font = subset.load_font(sys.argv[1], options)
subsetter = subset.Subsetter(options)
subsetter.populate(unicodes=subset.parse_unicodes(RANGES))
subsetter.subset(font)
# The licence asks that a changed font take another name.
for record in font["name"].names:
    if record.nameID in (1, 3, 4, 6):
        record.string = NAME.replace(" ", "") if record.nameID == 6 else NAME
table = font["CFF "].cff
table.fontNames[0] = table.topDictIndex[0].FullName = table.topDictIndex[0].FamilyName = NAME.replace(" ", "")
subset.save_font(font, str(Path(__file__).parents[1] / "checks/output/html/assets/font/math.woff2"), options)
