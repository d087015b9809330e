package codex

import (
	"fmt"
	"testing"

	"github.com/flocktop/flocktop/internal/board"
)

func TestAFailedPlanLeavesTheOneBefore(t *testing.T) {
	var ro rollout
	for i, step := range []struct {
		status, output string
		done           int
	}{
		{"pending", "Plan updated", 0},
		{"completed", "failed to parse function arguments: missing field", 0},
		{"completed", "update_plan is a TODO/checklist tool and is not allowed in Plan mode", 0},
		{"completed", "Plan updated", 1},
	} {
		arguments := fmt.Sprintf(`{"plan":[{"step":"Read","status":%q}]}`, step.status)
		for _, payload := range []string{
			fmt.Sprintf(`{"type":"function_call","name":"update_plan","call_id":"c%d","arguments":%q}`, i, arguments),
			fmt.Sprintf(`{"type":"function_call_output","call_id":"c%d","output":%q}`, i, step.output),
		} {
			if err := ro.Add([]byte(`{"type":"response_item","payload":` + payload + `}`)); err != nil {
				t.Fatal(err)
			}
		}
		if ro.Todo == nil || *ro.Todo != (board.Todo{Done: step.done, Total: 1}) {
			t.Errorf("after %q the count is %+v", step.output, ro.Todo)
		}
	}
}
