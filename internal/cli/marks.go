package cli

import "github.com/spf13/cobra"

func markCommands(*Env) []*cobra.Command { return nil }
