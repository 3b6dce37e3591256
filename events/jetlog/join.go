package jetlog

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nkeys"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// DefaultLease is how long a silent process keeps its work.
const DefaultLease = 30 * time.Second

// A Join says how to reach a deployment. Whoever holds one can run commands on
// every worker, so no part of it but Address may be shown.
type Join struct {
	// URL may list the servers of a cluster, separated by commas.
	URL string `json:"url"`
	// Certificate is the only one trusted, as PEM, under ServerName. Key is an
	// NKey seed. `hone serve` writes these three.
	Certificate string `json:"certificate,omitempty"`
	ServerName  string `json:"server_name,omitempty"`
	Key         string `json:"key,omitempty"`

	// The rest is for a server of the user's own. Paths are relative to the file.
	CredentialsFile string `json:"credentials_file,omitempty"`
	User            string `json:"user,omitempty"`
	Password        string `json:"password,omitempty"`
	Token           string `json:"token,omitempty"`
	CAFile          string `json:"ca_file,omitempty"`
	ClientCertFile  string `json:"client_certificate_file,omitempty"`
	ClientKeyFile   string `json:"client_key_file,omitempty"`
	Replicas        int    `json:"replicas,omitempty"`

	LeaseSeconds float64 `json:"lease_seconds,omitempty"`
}

// ReadJoin reads a join file.
func ReadJoin(path string) (*Join, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("%w; `hone serve` writes a join file", err)
	}
	decoder := json.NewDecoder(transform.NewReader(bytes.NewReader(data), unicode.BOMOverride(transform.Nop)))
	decoder.DisallowUnknownFields()
	var join Join
	switch err := decoder.Decode(&join); {
	case err != nil:
		return nil, fmt.Errorf("%s is not a join file: %w", path, err)
	case join.URL == "":
		return nil, fmt.Errorf(`%s names no server; add "url"`, path)
	case join.Replicas < 0 || join.Replicas > 5:
		return nil, fmt.Errorf("%s: replicas must be from 1 to 5", path)
	case join.LeaseSeconds != 0 && join.LeaseSeconds < 1:
		return nil, fmt.Errorf("%s: lease_seconds must be at least 1", path)
	}
	for _, file := range []*string{&join.CredentialsFile, &join.CAFile, &join.ClientCertFile, &join.ClientKeyFile} {
		if *file != "" && !filepath.IsAbs(*file) {
			*file = filepath.Join(filepath.Dir(path), *file)
		}
	}
	return &join, nil
}

// Lease returns how long a silent process keeps its work.
func (j *Join) Lease() time.Duration {
	return cmp.Or(time.Duration(j.LeaseSeconds*float64(time.Second)), DefaultLease)
}

// Address returns the URL without any password in it.
func (j *Join) Address() string {
	var addresses []string
	for server := range strings.SplitSeq(j.URL, ",") {
		addresses = append(addresses, server[strings.LastIndex(server, "@")+1:])
	}
	return strings.Join(addresses, ",")
}

func (j *Join) options() ([]nats.Option, error) {
	var options []nats.Option
	for address := range strings.SplitSeq(j.URL, ",") {
		// The parser's own message would repeat the URL, password and all.
		if _, err := url.Parse(strings.TrimSpace(address)); err != nil && strings.Contains(address, "@") {
			return nil, errors.New(`the join file's url is malformed; put a password in "password"`)
		}
	}
	if j.Certificate != "" || j.ServerName != "" {
		config := &tls.Config{ServerName: j.ServerName, MinVersion: tls.VersionTLS12}
		if j.Certificate != "" {
			if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM([]byte(j.Certificate)) {
				return nil, errors.New("the join file's certificate is not in PEM form; copy the file again")
			}
		}
		options = append(options, nats.Secure(config))
	}
	if j.Key != "" {
		key, err := nkeys.FromSeed([]byte(j.Key))
		if err != nil {
			return nil, errors.New("the join file's key is not an NKey seed; copy the file again")
		}
		public, _ := key.PublicKey() // every seed has one
		options = append(options, nats.Nkey(public, key.Sign))
	}
	if j.CredentialsFile != "" {
		options = append(options, nats.UserCredentials(j.CredentialsFile))
	}
	if j.CAFile != "" {
		options = append(options, nats.RootCAs(j.CAFile))
	}
	if j.ClientCertFile != "" {
		options = append(options, nats.ClientCert(j.ClientCertFile, j.ClientKeyFile))
	}
	return append(options, nats.UserInfo(j.User, j.Password), nats.Token(j.Token)), nil
}
