package config

// Hooks is what is kept of the events that agents report.
type Hooks struct{}

func (*Hooks) setDefaults() {}

func (*Hooks) check() ([]string, error) { return nil, nil }
