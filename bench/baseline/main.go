// Command baseline is a Go program that does next to nothing. Its cost says how slowly a machine starts one.
package main

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
)

func main() {
	if len(os.Args) > 1 { // never, but it keeps the packages linked
		addresses, _ := net.LookupHost(os.Args[1])
		fmt.Println(json.NewEncoder(os.Stdout).Encode(addresses))
	}
}
