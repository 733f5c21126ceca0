import java.util.Arrays;

/** A port of c/sliding_window.c. */
public final class SlidingWindow {
  private static final int LENGTH = 1000;

  public static void main(String[] arguments) {
    int count = 1024 * Integer.parseInt(arguments[0]);
    long total = 0;
    byte[][] window = new byte[count][];
    Stalls stalls = new Stalls();
    long now = System.nanoTime();
    for (int step = 0; step < 6 * count; ++step) {
      byte[] message = new byte[LENGTH];
      byte[] oldest = window[step % count];
      Arrays.fill(message, (byte) (step % 101));
      if (oldest != null) total += oldest[step % LENGTH];
      window[step % count] = message;
      now = stalls.recordSince(now);
    }
    System.out.println(total);
    stalls.print();
  }
}
