import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Compiles changes into class files with ASM, sharing no code with suitescope. Each line of its input is FROM and TO, which are
 * class files, "counted" or "plain", and then changes: a method's name and descriptor, an instruction's position, and an
 * operator, "edit" or a probe's number.
 */
public final class Mutator implements Opcodes {
    public static void main(String[] args) throws IOException {
        BufferedReader lines = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            String[] words = line.split("\t");
            ClassNode type = new ClassNode();
            new ClassReader(Files.readAllBytes(Paths.get(words[0]))).accept(type, 0);
            for (MethodNode method : type.methods) {
                rewrite(method, words);
            }
            ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
            type.accept(writer);
            Path to = Paths.get(words[1]);
            Files.createDirectories(to.getParent());
            Files.write(to, writer.toByteArray());
        }
    }

    private static void rewrite(MethodNode method, String[] words) {
        List<AbstractInsnNode> code = new ArrayList<>();
        // An instruction's line, and how far into its stretch of that line it lies.
        List<String> places = new ArrayList<>();
        int line = 0;
        int start = 0;
        for (AbstractInsnNode node : method.instructions.toArray()) {
            if (node instanceof LineNumberNode) {
                line = ((LineNumberNode) node).line;
                start = code.size();
            } else if (node.getOpcode() >= 0) {
                places.add(line + " " + (code.size() - start) + " " + node.getOpcode());
                code.add(node);
            }
        }
        if (words[2].equals("counted") && !code.isEmpty()) {
            countSteps(method, code);
        }
        boolean hasFinally = method.tryCatchBlocks.stream().anyMatch(block -> block.type == null);
        for (int i = 3; i < words.length; i += 3) {
            int position = Integer.parseInt(words[i + 1]);
            for (int other = 0; words[i].equals(method.name + method.desc) && other < code.size(); other++) {
                if (other == position || hasFinally && places.get(other).equals(places.get(position))) {
                    change(method, code.get(other), words[i + 2]);
                }
            }
        }
    }

    private static void countSteps(MethodNode method, List<AbstractInsnNode> code) {
        InsnList all = method.instructions;
        for (AbstractInsnNode node : code) {
            if (node instanceof JumpInsnNode && all.indexOf(((JumpInsnNode) node).label) < all.indexOf(node)) {
                all.insertBefore(node, call("Alone", "step", "()V"));
            }
        }
        all.insert(call("Alone", "step", "()V"));
    }

    private static void change(MethodNode method, AbstractInsnNode node, String change) {
        InsnList all = method.instructions;
        int op = node.getOpcode();
        Type result = Type.getReturnType(method.desc);
        if (Character.isDigit(change.charAt(0))) {
            all.insertBefore(node, list(new LdcInsnNode(Integer.valueOf(change)), call("Alone", "hit", "(I)V")));
        } else if (change.equals("edit")) {
            all.insert(list(new LdcInsnNode("edited"), new InsnNode(POP)));
        } else if (change.equals("negate")) {
            ((JumpInsnNode) node).setOpcode(op >= IFNULL ? op ^ 1 : IFEQ + (op - IFEQ ^ 1));
        } else if (change.equals("boundary")) {
            int first = op < IF_ICMPEQ ? IFLT : IF_ICMPLT;
            ((JumpInsnNode) node).setOpcode(first + 3 - (op - first));
        } else if (change.equals("arithmetic")) {
            all.set(node, new InsnNode(swapped(op)));
        } else if (change.equals("increment")) {
            ((IincInsnNode) node).incr *= -1;
        } else if (change.equals("sign")) {
            all.set(node, new InsnNode(NOP));
        } else if (change.equals("void-call")) {
            Type[] arguments = Type.getArgumentTypes(((MethodInsnNode) node).desc);
            for (int last = arguments.length - 1; last >= 0; last--) {
                all.insertBefore(node, pop(arguments[last]));
            }
            all.set(node, new InsnNode(op == INVOKESTATIC ? NOP : POP));
        } else {
            all.insertBefore(node, pop(result));
            all.insertBefore(node, replacement(result, change));
        }
    }

    private static int swapped(int op) {
        int[][] swaps = {
            {IADD, ISUB}, {ISUB, IADD}, {IMUL, IDIV}, {IDIV, IMUL}, {IREM, IMUL}, {ISHL, ISHR}, {ISHR, ISHL}, {IUSHR, ISHL},
            {IAND, IOR}, {IOR, IAND}, {IXOR, IAND},
        };
        int[] swap = Arrays.stream(swaps).filter(pair -> pair[0] <= op).reduce((earlier, later) -> later).get();
        return swap[1] + op - swap[0];
    }

    private static InsnList replacement(Type type, String operator) {
        if (operator.equals("return-null")) {
            return list(new InsnNode(ACONST_NULL));
        }
        if (type.getSort() < Type.ARRAY) {
            return list(constant(type, operator));
        }
        String name = type.getInternalName();
        switch (name.substring(name.lastIndexOf('/') + 1)) {
            case "String":
                return list(new LdcInsnNode(""));
            case "Optional":
                return list(call(name, "empty", "()" + type));
            case "Stream":
                return list(new MethodInsnNode(INVOKESTATIC, name, "empty", "()" + type, true));
            case "Iterable":
            case "Collection":
            case "List":
                return list(call("java/util/Collections", "emptyList", "()Ljava/util/List;"));
            case "Set":
                return list(call("java/util/Collections", "emptySet", "()" + type));
            case "Map":
                return list(call("java/util/Collections", "emptyMap", "()" + type));
            default:
                String initial = name.substring("java/lang/".length()).substring(0, 1);
                Type plain = Type.getType(initial.replace('L', 'J').replace('B', 'Z'));
                return list(constant(plain, operator), call(name, "valueOf", "(" + plain + ")" + type));
        }
    }

    private static InsnNode constant(Type type, String operator) {
        int zero = new int[] {ICONST_0, LCONST_0, FCONST_0, DCONST_0}[type.getOpcode(IRETURN) - IRETURN];
        return new InsnNode(operator.equals("return-true") ? ICONST_1 : zero);
    }

    private static InsnNode pop(Type type) {
        return new InsnNode(type.getSize() == 2 ? POP2 : POP);
    }

    private static MethodInsnNode call(String owner, String name, String descriptor) {
        return new MethodInsnNode(INVOKESTATIC, owner, name, descriptor);
    }

    private static InsnList list(AbstractInsnNode... nodes) {
        InsnList list = new InsnList();
        Arrays.stream(nodes).forEach(list::add);
        return list;
    }
}
