package text

import "strings"

// WithoutKeys hides private keys in PEM form, which span lines and so escape Mask.
// It hides whatever lies between the marks, so it is not for a command that is to be approved.
func WithoutKeys(s string) string {
	const mark = "PRIVATE KEY-----"
	var out strings.Builder
	for {
		before, after, found := strings.Cut(s, mark)
		if !found {
			break
		}
		out.WriteString(before + mark)
		if s = after; strings.HasPrefix(before[max(strings.LastIndex(before, "-----"), 0):], "-----BEGIN") {
			out.WriteString("\n***\n")
			if _, s, found = strings.Cut(after, "-----END"); found {
				out.WriteString("-----END")
			}
		}
	}
	if out.Len() == 0 {
		return s
	}
	return out.String() + s
}
