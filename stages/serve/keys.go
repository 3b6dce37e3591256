package serve

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/nats-io/nkeys"
)

// serverName is the name in the certificate, whatever the host is called.
const serverName = "hone"

// keys are made at the first start and kept, so that join files stay valid.
type keys struct {
	tls         *tls.Config
	certificate []byte // PEM
	client      nkeys.KeyPair
	clientSeed  string
	// metricsToken lets a scraper in without giving it the client key.
	metricsToken string
}

func loadKeys(dir string) (*keys, error) {
	identity, identityErr := keep(filepath.Join(dir, "server.key"), newIdentity)
	seed, seedErr := keep(filepath.Join(dir, "client.key"), newSeed)
	token, tokenErr := keep(filepath.Join(dir, "metrics.token"), func() ([]byte, error) { return []byte(rand.Text()), nil })
	if err := errors.Join(identityErr, seedErr, tokenErr); err != nil {
		return nil, err
	}
	pair, pairErr := tls.X509KeyPair(identity, identity)
	client, clientErr := nkeys.FromSeed(seed)
	if pairErr != nil || clientErr != nil || len(token) == 0 {
		return nil, fmt.Errorf("the keys in %s are damaged; remove server.key, client.key and metrics.token to get new ones, and hand out the new join file", dir)
	}
	k := &keys{
		tls:         &tls.Config{Certificates: []tls.Certificate{pair}, MinVersion: tls.VersionTLS13},
		certificate: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: pair.Certificate[0]}),
		client:      client, clientSeed: string(seed), metricsToken: string(token),
	}
	return k, writePrivate(filepath.Join(dir, "certificate.pem"), k.certificate)
}

// keep reads a file, which it first makes if need be.
func keep(path string, create func() ([]byte, error)) ([]byte, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		if data, err = create(); err == nil {
			err = writePrivate(path, data)
		}
	}
	return data, err
}

// writePrivate replaces a file whole, readable by its owner alone.
func writePrivate(path string, data []byte) error {
	file, err := os.CreateTemp(filepath.Dir(path), ".partial-")
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return os.Rename(file.Name(), path)
}

func newSeed() ([]byte, error) {
	key, err := nkeys.CreateUser()
	if err != nil {
		return nil, err
	}
	return key.Seed()
}

// newIdentity returns a self-signed certificate and its key as PEM.
func newIdentity() ([]byte, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: serverName}, DNSNames: []string{serverName},
		// Clients trust this very certificate, so dates add nothing but trouble with clocks.
		NotBefore: time.Unix(0, 0), NotAfter: time.Now().AddDate(100, 0, 0),
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	certificate, certificateErr := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	private, privateErr := x509.MarshalPKCS8PrivateKey(key)
	return append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})...),
		errors.Join(certificateErr, privateErr)
}
