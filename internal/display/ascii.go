package display

import (
	"strings"
	"unicode/utf8"
)

// Each character of drawn is written as the one below it.
const (
	drawn    = "◆●○◌✓✗·…△▲▸▾▴■≡❯»‹›↳↑↓←→×━╸─│┤├└╭╮╰╯┌┐┘┬┴┼▌█▁▂▃▄▅▆▇" + "ÀÁÂÃÄÅÇÈÉÊËÌÍÎÏÑÒÓÔÕÖÙÚÛÜÝàáâãäåçèéêëìíîïñòóôõöùúûüýÿ" + "‘’“”–—•"
	standIns = "!*o:+x-~^#>v^#=>><>>^v<>x==-|+|`++++++++++>#__..::#" + "AAAAAACEEEEIIIINOOOOOUUUUYaaaaaaceeeeiiiinooooouuuuyy" + `''""--*`
)

// ASCII returns a text in ASCII alone, and as wide as it was. What has no stand-in becomes a "?" a cell.
func ASCII(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return s
	}
	var out strings.Builder
	for s != "" {
		size, cells := firstCharacter(s)
		base, _ := utf8.DecodeRuneInString(s)
		switch at := strings.IndexRune(drawn, base); {
		case base < utf8.RuneSelf: // without its accents
			out.WriteRune(base)
			cells--
		case at >= 0 && cells > 0:
			out.WriteByte(standIns[utf8.RuneCountInString(drawn[:at])])
			cells--
		}
		out.WriteString(strings.Repeat("?", max(cells, 0)))
		s = s[size:]
	}
	return out.String()
}
