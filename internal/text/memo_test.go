package text

import "testing"

func TestAMemoGivesWhatTheFunctionsGiveAndForgets(t *testing.T) {
	var memo Memo
	const raw = "deploy --token s3cr3t-value\n\x1b[2Jagain"
	for range 3 {
		for _, limit := range []int{8, 100} {
			if line, block := memo.Line(raw, limit), memo.Block(raw, limit); line != Line(raw, limit) || block != Block(raw, limit) {
				t.Errorf("got %q and %q", line, block)
			}
		}
		memo.Turn()
	}
	if memo.Turn(); len(memo.recent)+len(memo.older) > 0 {
		t.Errorf("it still holds %v and %v", memo.recent, memo.older)
	}
}
