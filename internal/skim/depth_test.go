package skim

import (
	"strings"
	"testing"
)

func TestOnlyRealBracketsAreDepth(t *testing.T) {
	for level, deep := range map[string]bool{
		`[`: true, `{"]":`: true, "[ // ] \"\n": true, `[ /* ] " */`: true, `[],`: false, `"[\"[",`: false, "// [\n": false, `/* [ */`: false,
	} {
		if err := CheckDepth([]byte(strings.Repeat(level, maxDepth))); err != nil {
			t.Errorf("%q at the limit: %v", level, err)
		}
		if err := CheckDepth([]byte(strings.Repeat(level, maxDepth+1) + "/*")); (err != nil) != deep {
			t.Errorf("%q past the limit: %v", level, err)
		}
	}
}
