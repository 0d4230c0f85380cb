"""Record and practise while frames and audio arrive. Times are seconds on the browser's clock, unless a take's own."""
