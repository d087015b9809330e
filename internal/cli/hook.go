package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/flocktop/flocktop/internal/agent/all"
	"github.com/flocktop/flocktop/internal/hook"
	"github.com/flocktop/flocktop/internal/notify"
)

// hookLogVariable turns the payload log on or off, whatever the settings say.
const hookLogVariable = "FLOCKTOP_HOOK_LOG"

func hookCommands(env *Env) []*cobra.Command {
	return []*cobra.Command{hooksCommand(env), hookCommand(env), statuslineCommand(env)}
}

// hookCommand is there for its help and completion. Run hands a real call straight to receiveHook.
func hookCommand(env *Env) *cobra.Command {
	command := &cobra.Command{
		Use:   "hook [PROVIDER]",
		Short: "Take one event from an agent or any other tool",
		Long: fmt.Sprintf(`Take one event from an agent or any other tool, as a JSON object of at most
%d MiB on stdin. It always exits 0 and never complains, as an agent could take
that for a veto; doctor says what was refused.`, hook.MaxPayload>>20),
		Example: `  echo '{"event": "Stop", "session_id": "42", "waiting_for": "approval",
         "message": "Deploy?"}' | flocktop hook deployer`,
		Run: func(_ *cobra.Command, args []string) { env.receiveHook(args) },
	}
	command.Flags().String("provider", "", "the `NAME` of the tool, unless the payload has one (default claude)")
	return command
}

// isHookCall lets a hook skip the command-line library: its cost, and its exit codes.
func isHookCall(args []string) bool {
	return len(args) > 0 && args[0] == "hook" && (len(args) != 2 || args[1] != "--help" && args[1] != "-h")
}

// providerIn ignores what it does not know, which a later version may have installed.
func providerIn(args []string) (provider string) {
	for i, arg := range args {
		if value, ok := strings.CutPrefix(arg, "--provider="); ok {
			return value
		}
		if named := i > 0 && args[i-1] == "--provider"; (named || i == 0) && !strings.HasPrefix(arg, "-") {
			provider = arg
		}
	}
	return provider
}

func (env *Env) receiveHook(args []string) {
	s, configErr := env.setup() // with a mistake in the settings, the defaults apply
	if s.home == "" {
		return
	}
	folder := hook.FolderIn(s.dirs.State)
	refuse := func(err error) { folder.Refuse(env.Now(), hook.AgentNamed(providerIn(args), all.Agents()), err) }
	defer func() {
		if recover() != nil { // a crash exits 2, which is a veto
			refuse(errors.New("flocktop failed on this payload, which is a bug"))
		}
	}()
	if env.Attended || env.Stdin == nil {
		refuse(errors.New("stdin is a terminal, and must be the payload"))
		return
	}
	receiver := hook.Receiver{
		Folder: folder, Agents: all.Agents(), Self: os.Getpid(), Parent: os.Getppid(), Getenv: env.Getenv, Now: env.Now,
		LogPayloads: switchedOn(env.Getenv(hookLogVariable), s.config.Hooks.LogPayloads),
		Summon: func() {
			if configErr != nil || env.Detach == nil || notify.Running(s.dirs.State) || !folder.MaySummon(env.Now()) {
				return
			}
			if err := env.Detach("watch", "--until-idle"); err != nil {
				refuse(fmt.Errorf("cannot start a watcher to send alerts: %w", err))
			}
		},
	}
	open := env.System
	if env.Readers != nil {
		open = env.Readers.OpenUnchecked
	}
	if system, err := open(); err == nil {
		receiver.System = system
	}
	receiver.Receive(env.Context, providerIn(args), env.Stdin, env.Stdout)
}

func switchedOn(value string, otherwise bool) bool {
	switch strings.ToLower(strings.TrimSpace(value)) {
	case "1", "true", "yes", "on":
		return true
	case "0", "false", "no", "off":
		return false
	}
	return otherwise
}

// detachSelf runs this program again, apart from whoever ran this one.
func detachSelf(args ...string) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	return hook.Detach(program, args...)
}
