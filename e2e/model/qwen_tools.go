package model

// QwenAsks has Qwen Code ask some questions in one dialog.
func QwenAsks(questions ...Question) Step {
	step := AskUserQuestions(questions...)
	step.call.name = "ask_user_question"
	return step
}

// QwenDelegates has Qwen Code start a subagent in the background. It asks first.
func QwenDelegates(description, prompt string) Step {
	step := Agent(description, prompt)
	step.call.name = "agent"
	return step
}
