package config

// Hooks is what is kept of the events that agents report.
type Hooks struct {
	LogPayloads bool `json:"log_payloads" toml:"log_payloads" comment:"true logs all that hooks receive, your prompts included, for debugging"`
}

func (*Hooks) setDefaults() {}

func (*Hooks) check() ([]string, error) { return nil, nil }
