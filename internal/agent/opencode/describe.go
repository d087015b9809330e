package opencode

import (
	"cmp"
	"strings"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/skim"
)

// describe puts a tool call as "Tool: its subject".
func describe(tool string, input []byte) agent.Description {
	arguments := skim.New(input)
	get := func(name string) string { return arguments.Find(name).Text() }
	switch tool {
	case "bash":
		d := agent.Description{Text: "Bash: " + get("command"), Detail: get("description")}
		if folder := get("workdir"); folder != "" {
			d.Detail = strings.TrimSpace("In " + folder + "\n" + d.Detail)
		}
		return d
	case "question":
		d, list := agent.Questions(arguments), arguments.Find("questions")
		for i := range list.Elements() {
			d.Questions[i].Several = list.Find("multiple").Bool()
		}
		return d
	case "edit":
		return agent.Description{Text: "Edit: " + get("filePath"), Detail: agent.Marked("-", get("oldString")) + agent.Marked("+", get("newString"))}
	case "write":
		return agent.Description{Text: "Write: " + get("filePath"), Detail: get("content")}
	case "apply_patch":
		return describePatch(get("patchText"))
	case "read", "list", "glob", "grep":
		return agent.Description{Text: strings.ToUpper(tool[:1]) + tool[1:] + ": " + cmp.Or(get("filePath"), get("pattern"), get("path"))}
	case "webfetch":
		return agent.Description{Text: "WebFetch: " + get("url")}
	case "websearch":
		return agent.Description{Text: "WebSearch: " + get("query")}
	case "task":
		return agent.Description{Text: "Task: " + get("description"), Detail: get("prompt")}
	}
	return agent.Description{Text: tool, Detail: strings.TrimPrefix(string(input), "{}")}
}

func describePatch(patch string) agent.Description {
	var paths []string
	for line := range strings.Lines(patch) {
		if _, path, ok := strings.Cut(line, " File: "); ok && strings.HasPrefix(line, "*** ") {
			paths = append(paths, strings.TrimSpace(path))
		}
	}
	return agent.Description{Text: "Patch: " + strings.Join(paths, ", "), Detail: patch}
}

// permissionFor is the name under which a tool asks.
func permissionFor(tool string) string {
	if tool == "write" || tool == "apply_patch" {
		return "edit"
	}
	return tool
}
