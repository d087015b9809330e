package cli

import "github.com/spf13/cobra"

func hookCommands(*Env) []*cobra.Command { return nil }
