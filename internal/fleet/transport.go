package fleet

import (
	"context"
	"time"
)

// Transport reaches some hosts: one, or hundreds.
type Transport interface {
	// Run tells the receiver of its hosts until the context ends, and has let go of everything when it
	// returns. It reconnects by itself.
	Run(ctx context.Context, to Receiver)
	// Call has a host carry out a request, at most once. The error is the transport's own: a
	// *control.RefusedError if it is certain that nothing was done, and otherwise one that says what is not known.
	Call(ctx context.Context, host string, request Request) (Reply, error)
}

// Receiver is what a Transport tells. Any goroutine may call it, and no call blocks for long.
//
// It ignores a host that has this machine's name, a name that board.CheckHostName
// refuses, or one that an earlier transport has.
type Receiver interface {
	// Expect says that a host should report soon. If it does not, Settle gives up on it, and the board names it.
	Expect(host string)
	// Update takes the update over, and changes it. The host is current again, if it was stale.
	Update(host string, u Update)
	// Stale says why a host is out of reach. Its rows stay, marked.
	Stale(host string, why error)
	// Recall is Update and Stale in one step, for what a host told before it went out of reach.
	Recall(host string, u Update, heardAt time.Time, why error)
	// Gone takes a host and its rows off the board.
	Gone(host string)
	// Trouble is a problem of the transport's own, such as a server that is down. nil clears it.
	Trouble(source string, err error)
	// Settled says that all the hosts that there were at the start have been expected or told of.
	Settled()
}

// Historian is a Transport whose hosts can add their ended sessions.
type Historian interface {
	// ShowEnded asks for those that ended within this long: none for 0. It may be called before Run.
	ShowEnded(within time.Duration)
}
