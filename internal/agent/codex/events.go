package codex

import (
	"cmp"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/skim"
	"github.com/flocktop/flocktop/internal/text"
)

// addEvent takes an event_msg. Types that are not named here are of no use to the board.
func (ro *rollout) addEvent(at time.Time, event *skim.Cursor) error {
	kind := event.Find("type")
	switch string(kind.Word()) {
	case "task_started", "turn_started":
		ro.Touch(at)
		ro.startTurn(event)
	case "task_complete", "turn_complete":
		ro.Touch(at)
		ro.completeTurn(event)
	case "turn_aborted":
		ro.Touch(at)
		ro.End(agent.Interrupted)
		ro.AsyncQuestion = ""
	case "item_completed":
		ro.addCompleted(at, event.Find("item"))
	case "user_message":
		ro.Touch(at)
		if !ro.Bounded {
			ro.Begin()
			ro.Inherited = ro.Copying
		}
		ro.Prompted(event.Find("message").Raw())
	case "agent_message":
		ro.Touch(at)
		ro.Replied(event.Find("message").Raw())
		if !ro.Bounded {
			ro.End(agent.Done)
		}
	case "token_count":
		if !ro.Copying && ro.report == nil { // the ledger keeps no limits
			ro.Limits.add(at, event)
		}
		return ro.addCount(at, event.Find("info"))
	case "raw_response_completed":
		ro.addReview(at, event)
	case "thread_name_updated":
		ro.Name = text.Line(event.Find("thread_name").Text(), agent.MaxLine)
	case "sub_agent_activity":
		ro.addActivity(event)
	}
	return kind.Err()
}

func (ro *rollout) startTurn(event *skim.Cursor) {
	ro.Begin()
	ro.TurnAt = ro.LastAt
	ro.Bounded, ro.AsyncQuestion, ro.Command, ro.Repeats = true, "", agent.Call{}, 0
	ro.Window = cmp.Or(event.Find("model_context_window").Count(), ro.Window)
	if ro.Copying {
		// The copy has new timestamps, but its turn ids still hold the old times.
		began := createdAt(event.Find("turn_id").Text())
		ro.Copying = began.Before(createdAt(ro.ID))
		ro.Bounded = !began.IsZero() || !ro.Copying
	}
	ro.Inherited = ro.Copying
	// Nobody is named as the cause of a /compact.
	if attributed := event.Find("turn_attribution").Peek() == '{'; attributed {
		ro.Attributed = true
	} else if ro.Attributed {
		ro.Phase = agent.Compacting
	}
}

func (ro *rollout) completeTurn(event *skim.Cursor) {
	ro.AsyncQuestion = ""
	if failure := event.Find("error"); failure.Peek() == '{' {
		message := failure.Find("message").Text()
		// An HTTP error comes with the server's JSON as its message.
		ro.Fail(cmp.Or(skim.New([]byte(message)).Find("error", "message").Text(), message, "the turn failed"))
		return
	}
	if last := event.Find("last_agent_message"); last.Peek() == '"' {
		ro.Replied(last.Raw())
	}
	ro.End(agent.Done)
}

func (ro *rollout) addCompleted(at time.Time, item *skim.Cursor) {
	switch string(item.Find("type").Word()) {
	case "UserMessage":
		ro.Touch(at)
		ro.Continue()
		ro.AsyncQuestion = ""
		ro.Prompted(firstText(item.Find("content")))
	case "AgentMessage":
		ro.Touch(at)
		said := firstText(item.Find("content"))
		if ro.Replied(said); string(item.Find("delivery").Word()) == "async" {
			ro.AsyncQuestion = text.Line(skim.Text(said), agent.MaxLine)
		}
		if ro.Phase == agent.Retrying {
			ro.Continue()
		}
	case "CommandExecution":
		ro.Ran++
		ro.countStatus(item)
	case "FileChange", "McpToolCall":
		ro.countStatus(item)
	case "SubAgentActivity":
		ro.addActivity(item)
	case "CollabAgentToolCall":
		if string(item.Find("tool").Word()) == "spawn_agent" {
			children := item.Find("receiver_thread_ids")
			for range children.Elements() {
				ro.addSpawn(children.Text(), item.Find("prompt").Text())
			}
		}
	}
}

func (ro *rollout) addActivity(activity *skim.Cursor) {
	if string(activity.Find("kind").Word()) == "started" {
		ro.addSpawn(activity.Find("agent_thread_id").Text(), "")
	}
}
