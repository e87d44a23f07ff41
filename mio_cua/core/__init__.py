"""What every layer needs: errors, cancellation, messages, users' files, text matching and redaction."""
