package cli

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/flocktop/flocktop/internal/config"
	"github.com/flocktop/flocktop/internal/demo"
	"github.com/flocktop/flocktop/internal/lang"
	"github.com/flocktop/flocktop/internal/web"
)

type serveOptions struct {
	listen, cert, key        string
	hosts                    []string
	readOnly, insecure, demo bool
}

func serveCommand(env *Env) *cobra.Command {
	var o serveOptions
	command := &cobra.Command{
		Use:   "serve",
		Short: "Offer the board to a browser or a phone",
		Long: `Offer the board to a browser or a phone, and send alerts as the board does.

It prints an address with a token that is new each time. Whoever has that token
can run commands as you.`,
		Example: `  flocktop serve
  flocktop serve --allow-host laptop.example.ts.net     # behind: tailscale serve 7717
  flocktop serve --listen :7717 --tls-cert c.pem --tls-key k.pem`,
		Args: noArguments,
		RunE: func(command *cobra.Command, _ []string) error { return o.run(command.Context(), env) },
	}
	flags := command.Flags()
	flags.StringVar(&o.listen, "listen", "127.0.0.1:7717", "listen on `HOST:PORT`; port 0 takes a free one")
	flags.BoolVar(&o.readOnly, "read-only", false, "turn every action off")
	flags.StringVar(&o.cert, "tls-cert", "", "serve HTTPS with the certificate in this PEM `FILE`")
	flags.StringVar(&o.key, "tls-key", "", "the PEM `FILE` of that certificate's key")
	flags.BoolVar(&o.insecure, "insecure", false, "listen beyond this machine without TLS, on a network that you trust")
	flags.StringSliceVar(&o.hosts, "allow-host", nil, "let the page be opened under this `NAME` too")
	flags.BoolVar(&o.demo, "demo", false, "serve sample sessions")
	return command
}

func (o *serveOptions) run(ctx context.Context, env *Env) error {
	for _, name := range o.hosts {
		if err := config.CheckWebHost(name); err != nil {
			return usagef("--allow-host %v", err)
		}
	}
	s, err := env.setup()
	if err != nil {
		return err
	}
	entrance, err := o.open()
	if err != nil {
		return err
	}
	defer entrance.Close()
	options := web.Options{
		Token: web.NewToken(), Hosts: slices.Concat(o.hosts, s.config.Web.Hosts), PublicURL: s.config.Web.URL, ReadOnly: o.readOnly,
		Version: version(), Language: lang.Current(), Home: s.home, Now: env.Now,
	}
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C does not wait for the actions under way
	serve := func(ctx context.Context, backend web.Backend) error {
		if entrance.Exposed() {
			env.remark("without TLS, anyone who can read this network can take the token, and run commands as you")
		}
		if _, err := fmt.Fprint(env.Stdout, entrance.Invitation(options)); err != nil {
			return err
		}
		return web.Serve(ctx, entrance, backend, options)
	}
	if o.demo {
		options.Demo, options.Home = true, demo.Home
		return serve(ctx, demo.New(ctx))
	}
	options.Quiet = env.quiet(s)
	return env.live(ctx, s, "serve", func(ctx context.Context, backend *liveBackend) error {
		backend.local.OwnTerminal = false // a page has no terminal to attach in
		return serve(ctx, backend)
	})
}

func (o *serveOptions) open() (*web.Entrance, error) {
	if _, _, err := net.SplitHostPort(o.listen); err != nil {
		return nil, usagef("--listen %q is not HOST:PORT, as in 127.0.0.1:7717", o.listen)
	}
	if (o.cert == "") != (o.key == "") {
		return nil, usagef("--tls-cert and --tls-key go together")
	}
	var certificate *tls.Certificate
	if o.cert != "" {
		pair, err := tls.LoadX509KeyPair(o.cert, o.key)
		if err != nil {
			return nil, fmt.Errorf("load the certificate %s and its key %s: %w", o.cert, o.key, err)
		}
		certificate = &pair
	}
	entrance, err := web.Listen(o.listen, certificate, o.insecure)
	if errors.Is(err, web.ErrExposed) {
		return nil, usagef("--listen %s: %v. Add --tls-cert and --tls-key, or use an ssh tunnel, or on a network that you trust add --insecure", o.listen, err)
	}
	if err != nil {
		return nil, fmt.Errorf("%w; --listen chooses another address", err)
	}
	return entrance, nil
}
