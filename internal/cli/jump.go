package cli

import "github.com/spf13/cobra"

func jumpCommands(*Env) []*cobra.Command { return nil }
