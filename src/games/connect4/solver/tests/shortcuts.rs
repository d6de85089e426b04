//! Each proof without search, and the keys, against brute force.

use super::super::children::Children;
use super::super::pairing::Pairing;
use super::*;

fn each_node(mut check: impl FnMut(&mut BruteForce<Custom<u64>>, Node<u64>)) {
    for shape in small_shapes() {
        each_position(shape, boards(), |judge, discs| {
            if let Ok(node) = Node::new(&shape, discs) {
                check(judge, node);
            }
        });
    }
}

/// Calls `check` on the first position with a choice after each move.
fn each_child(mut check: impl FnMut(&mut BruteForce<Custom<u64>>, &Children<One<u64>>)) {
    each_node(|judge, node| {
        for cell in node.moves.ones() {
            let cells = One::splat(Portable, u64::bit(cell));
            let children = Children::new(Portable, &judge.shape, &node, cells);
            if children.moves.occupied_lanes() == 1 {
                check(judge, &children);
            }
        }
    });
}

#[test]
fn answers_never_promise_too_much() {
    let (mut holds, mut wins) = (0, 0);
    each_child(|judge, children| {
        let (shape, discs) = (judge.shape, children.node(0).discs());
        let pairing = Pairing::new(Portable, &shape, children, 6);
        for target in -3..=1 {
            if let Some(bound) = pairing.upper_bound(Portable, &shape, children, 0, target) {
                let is_true = judge.score(discs) <= bound && bound < target;
                assert!(is_true, "{shape:?} {discs:?} {target}");
                *if bound < 0 { &mut wins } else { &mut holds } += 1;
            }
        }
    });
    assert!(holds > 1000 && wins > 1000, "{holds} {wins}");
}

#[test]
fn a_waiting_move_is_dropped_only_if_it_is_not_needed() {
    let mut dropped = 0;
    each_node(|judge, node| {
        let (shape, discs) = (judge.shape, node.discs());
        for target in -2..=3 {
            let mut pruned = node;
            let floor = waiting::prune(&shape, &mut pruned, target);
            let kept = pruned
                .moves
                .ones()
                .map(|cell| judge.move_score(discs, cell));
            let best = kept.max().unwrap().max(floor);
            assert!(floor < target, "{shape:?} {discs:?} {target}");
            if best < target {
                assert!(judge.score(discs) <= best, "{shape:?} {discs:?} {target}");
            }
            dropped += (node.moves ^ pruned.moves).count();
        }
    });
    assert!(dropped > 1000, "{dropped}");
}

#[test]
fn a_guard_never_promises_too_much() {
    let (mut holds, mut delays, mut in_part) = (0, 0, 0);
    each_node(|judge, node| {
        let (shape, discs) = (judge.shape, node.discs());
        for target in 1..6 {
            let mut pruned = node;
            let bound = guard::prune(&shape, &mut pruned, target);
            for cell in (node.moves ^ pruned.moves).ones() {
                let is_true = judge.move_score(discs, cell) <= bound && bound < target;
                assert!(is_true, "{shape:?} {discs:?} {cell} {target}");
            }
            match pruned.moves {
                0 if bound > 0 => delays += 1,
                0 => holds += 1,
                moves => in_part += u32::from(moves != node.moves),
            }
        }
    });
    assert!(
        holds.min(delays).min(in_part) > 1000,
        "{holds} {delays} {in_part}"
    );
}

#[test]
fn the_horizon_is_judged_exactly() {
    let mut counts = [[0; 2]; 2];
    each_node(|judge, node| {
        let (shape, discs) = (judge.shape, node.discs());
        for target in -5..6 {
            if let Some(reaches) = horizon::reaches::<_, One<u64>>(Portable, &shape, &node, target)
            {
                assert_eq!(
                    reaches,
                    judge.score(discs) >= target,
                    "{shape:?} {discs:?} {target}"
                );
                counts[usize::from(target > 0)][usize::from(reaches)] += 1;
            }
        }
    });
    assert!(
        counts.as_flattened().iter().all(|&count| count > 300),
        "{counts:?}"
    );
}

#[test]
fn a_key_is_a_board_with_the_same_score() {
    let mut recoloured = 0;
    each_child(|judge, children| {
        let (shape, discs) = (judge.shape, children.node(0).discs());
        let [key, mirrored] = key::keys(Portable, &shape, children).map(|key| key.lane(0));
        let occupied = discs.mover | discs.other;
        assert_eq!(key & !occupied, occupied + shape.bottom());
        assert_eq!(shape.mirror(mirrored), key);
        let board = Discs {
            mover: occupied & !key,
            other: occupied & key,
        };
        assert_eq!(
            judge.score(board),
            judge.score(discs),
            "{shape:?} {discs:?}"
        );
        recoloured += u32::from(board != discs);
    });
    assert!(recoloured > 1000);
}
