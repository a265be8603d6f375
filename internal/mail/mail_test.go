package mail_test

import (
	"strings"
	"testing"

	"dqsweep/internal/alerttest"
	"dqsweep/internal/letter"
	"dqsweep/internal/mail"
)

var sample = letter.Letter{Subject: "Ошибка в данных\r\nBcc: eve@example.com", Lines: []letter.Line{
	{{Style: letter.Bold, Text: "Дубли"}, {Text: " <script>"}}, {{Text: "."}}, {{Text: strings.Repeat("long ", 400) + "line"}},
}}

func TestALetterArrives(t *testing.T) {
	for _, security := range []string{"none", "starttls", "tls"} {
		t.Run(security, func(t *testing.T) {
			t.Parallel()
			server := alerttest.NewSMTP(t, security)
			mailer := mail.New(server.Options, "")
			if _, err := mailer.Probe(t.Context()); err != nil {
				t.Fatal(err)
			}
			if err := mailer.Send(t.Context(), sample); err != nil {
				t.Fatal(err)
			}
			mails := server.Mails(t)
			if len(mails) != 1 {
				t.Fatalf("%d mails", len(mails))
			}
			if m := mails[0]; m.Subject != sample.Subject || m.Recipients != "anna@example.com, boris@example.com" ||
				m.Text != letter.Text(sample.Lines)+"\n" || !strings.Contains(m.HTML, "<b>Дубли</b> &lt;script&gt;<br>") {
				t.Errorf("got %+v", m)
			}
		})
	}
}

func TestNothingGoesWithoutTrust(t *testing.T) {
	secured, bare := alerttest.NewSMTP(t, "starttls"), alerttest.NewSMTP(t, "none")
	t.Setenv("WRONG", "wrong-s3cret")
	for want, change := range map[string]func(*mail.Options){
		"535":         func(o *mail.Options) { o.Password = "env:WRONG" },
		"certificate": func(o *mail.Options) { o.CAFile = "" },
		"STARTTLS":    func(o *mail.Options) { o.Server, o.Security = bare.Options.Server, "" },
	} {
		options := secured.Options
		change(&options)
		if err := mail.New(options, "").Send(t.Context(), sample); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if n := len(secured.Mails(t)) + len(bare.Mails(t)); n > 0 {
		t.Errorf("%d mails went", n)
	}
}
