package cli

import "github.com/spf13/cobra"

func answerCommands(*Env) []*cobra.Command { return nil }
