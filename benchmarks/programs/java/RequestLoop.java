/** A port of c/request_loop.c. */
public final class RequestLoop {
  private static final int INTERVAL = 100000, CART_DEPTH = 8, SCRATCH_DEPTH = 9;

  private record Node(Node left, Node right, long number) {}

  private static Node build(int depth, long number) {
    if (depth == 0) return null;
    return new Node(build(depth - 1, number + 1), build(depth - 1, number + 2), number);
  }

  private static long sum(Node tree) {
    return tree == null ? 0 : tree.number + sum(tree.left) + sum(tree.right);
  }

  public static void main(String[] arguments) {
    int count = 128 * Integer.parseInt(arguments[0]);
    long total = 0;
    Random random = new Random();
    Stalls stalls = new Stalls();
    Node[] carts = new Node[count];
    for (int index = 0; index < count; ++index) carts[index] = build(CART_DEPTH, index);
    long due = System.nanoTime();
    for (int request = 0; request < 2 * count; ++request, due += INTERVAL) {
      while (System.nanoTime() < due) continue;
      int index = (int) (random.next() % count);
      long answer = sum(build(SCRATCH_DEPTH, request)) + sum(carts[index]);
      carts[index] = build(CART_DEPTH, answer % 1000);
      total += answer;
      stalls.recordSince(due);
    }
    System.out.println(total);
    stalls.print();
  }
}
