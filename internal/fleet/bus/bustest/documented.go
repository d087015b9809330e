package bustest

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// StartAsDocumented runs a server with the very configuration that a manual gives, and a certificate of its own.
func StartAsDocumented(dir, manual string) (*Server, error) {
	text, err := os.ReadFile(manual)
	if err != nil {
		return nil, err
	}
	_, block, _ := strings.Cut(string(text), "```conf\n")
	configuration, _, found := strings.Cut(block, "```")
	if !found {
		return nil, errors.New(manual + " has no server configuration")
	}
	if err := certify(dir); err != nil {
		return nil, err
	}
	return Start(dir, configuration)
}

// Authority is the file that makes a client trust a server which was started as documented.
func (s *Server) Authority() string { return filepath.Join(s.dir, "server.pem") }

func certify(dir string) error {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return err
	}
	template := &x509.Certificate{IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, NotAfter: time.Now().Add(time.Hour)}
	certificate, certificateErr := x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key)
	private, keyErr := x509.MarshalPKCS8PrivateKey(key)
	write := func(name, kind string, content []byte) error {
		return os.WriteFile(filepath.Join(dir, name), pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: content}), 0o600)
	}
	return errors.Join(certificateErr, keyErr, write("server.pem", "CERTIFICATE", certificate), write("server-key.pem", "PRIVATE KEY", private))
}
