package config

// Notify is how the user is told of a wait.
type Notify struct {
	QuestionsWait bool `json:"questions_wait" toml:"questions_wait" comment:"true makes a turn that ends with a question a wait"`
}

func (*Notify) setDefaults() {}

func (*Notify) check() ([]string, error) { return nil, nil }
